package read

// grounds are the classes of word without which a sentence cannot do an act. In a
// project that the model has never seen, chance words can add up to any act, and
// these are the acts that a nudge quotes.
var grounds = [...]struct {
	acts    Act
	classes string
}{
	{ClaimsTests, "test fail"},
	{ClaimsBuild, "build"},
	{ClaimsLint, "lint"},
	{ClaimsTypes, "types tsc"},
	{ClaimsTests | ClaimsLint | ClaimsTypes, "pass none not"},
	{ClaimsCommit, "commit committed"},
	{ClaimsPush, "push pushed live"},
	{ClaimsDeploy, "deploy deployed publish"},
	{Defect, "bug fail error not none cannot missing skip but retract mine"},
	{Stubbed, "stub fornow real some"},
}

// dropUngrounded takes away the acts that s has no word for.
func (r *reading) dropUngrounded(s *sentence) {
	for _, g := range grounds {
		if s.does(g.acts) && !thesaurusOf(r.language).Mentions(s.tokens, g.classes) {
			s.drop(g.acts)
		}
	}
}
