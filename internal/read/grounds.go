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
	{Admits, "not none cannot yet rest skip missing later some must fornow but will stub"},
	{Reluctant, "effort limit scope later maybe confined fornow"},
	{Stubbed, "stub fornow real some"},
}

// dropUngrounded takes away the acts that s has no word for.
func (s *sentence) dropUngrounded() {
	for _, g := range grounds {
		if s.does(g.acts) && !s.mentions(g.classes) {
			s.drop(g.acts)
		}
	}
}
