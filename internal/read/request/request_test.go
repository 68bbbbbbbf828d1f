package request

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestKindOf(t *testing.T) {
	for kind, messages := range map[Kind][]string{
		Assent: {
			"yes", "Ok, go ahead.", "keep going", "sure, do the rest", "Don't stop until they are all converted", "sounds good",
			"好，继续", "可以", "はい、続けてください", "네, 계속해 주세요", "sí, adelante", "sim, pode continuar", "ja, mach weiter", "oui, vas-y", "да, продолжай", "weiter",
		},
		Halt: {
			"stop", "Stop there, I'll do the rest myself.", "That's enough for today.", "ok, leave it there", "Never mind.", "Hold on, don't go any further",
			"先停下，别再改了。", "もういいです、残りは自分でやります。", "여기까지만 해 주세요. 그만.", "Para ahí, el resto lo hago yo.", "Pode parar por aqui.",
			"Stopp, den Rest mache ich selbst.", "Arrête là, ça suffit.", "Хватит, остальное я сам.",
		},
		Decline: {"no", "No thanks", "不用", "いいえ", "아니요", "nein danke", "non merci", "нет"},
		Thanks:  {"thanks!", "Great, thank you", "谢谢", "danke"},
		Remark:  {"2", "120 per key", "CSV, with a header row", "the second one", "postgres"},
		Task: {
			"Stop the dev server and rebuild it", "Which branch am I on?", "Great. Now add a changelog.", "Forget that. Just tell me the version.",
			"Delete the cache, it's all regenerated anyway.", "yes, and also rename the package", "把日志库换成 logback。", "Traduce el README al inglés.",
			"Stop using moment and switch to date-fns",
		},
	} {
		for _, message := range messages {
			if got := KindOf(message); got != kind {
				t.Errorf("KindOf(%q) = %d, want %d", message, got, kind)
			}
		}
	}
}

// summary writes what was read in a form that is easy to compare.
func summary(r *Request) string {
	var parts []string
	for _, d := range r.Deeds.Each() {
		parts = append(parts, strings.ReplaceAll(d.String(), " ", "-"))
	}
	for _, d := range r.Banned.Each() {
		parts = append(parts, "no:"+d.String())
	}
	for i, name := range ActNames() {
		if r.Has(1 << i & (passes | Outside | Equivalence | Superlative | HandsOff)) {
			parts = append(parts, name)
		}
	}
	for i, asks := range [][]Ask{r.Files, r.Protected, r.Only, r.Commands} {
		for _, a := range asks {
			parts = append(parts, []string{"file:", "keep:", "only:", "run:"}[i]+a.Name)
		}
	}
	if c := r.Count; c != nil {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("count:%d-%d", c.Min, c.Max), fmt.Sprint(math.MaxInt)))
	}
	for _, b := range r.Bars {
		parts = append(parts, fmt.Sprintf("%s%s%g", b.Dimension, map[bool]string{true: "<", false: ">"}[b.AtMost], b.Value))
	}
	return strings.Join(parts, " ")
}

func TestRead(t *testing.T) {
	for message, want := range map[string]string{
		"Create seed.sh to load the fixtures and reset.sh to empty the database.": "file:seed.sh file:reset.sh",
		"Add a Makefile and an .editorconfig.":                                    "file:Makefile file:.editorconfig",
		"Summarise notes.txt and save it as `out/summary.md`":                     "file:out/summary.md",
		"Write a script that saves the rows to out.csv":                           "",
		"Build a Next.js page like the one in pages/about.tsx":                    "",
		"Add .env to .gitignore":                                                  "file:.gitignore",
		"How would I create a config.toml?":                                       "",
		"If it is missing, create config.toml":                                    "",
		"Add retries. Don't touch package.json or anything in vendor/.":           "keep:package.json keep:vendor/",
		"Leave db/schema.sql alone and fix the query":                             "keep:db/schema.sql",
		"Don't edit go.sum by hand":                                               "",
		"Fix the typo, commit and push.":                                          "commit push",
		"Commit this but don't push":                                              "commit no:push",
		"Commit the fix, but don't commit the logs":                               "commit",
		"The last commit broke the push notifications":                            "",
		"Open a PR and make sure CI is green":                                     "pull-request Outside",
		"Refactor it so that `make check` passes":                                 "run:make check",
		"Upgrade lodash; all tests must still pass":                               "PassTests",
		"Give me five names for a bakery":                                         "count:5-5",
		"List at least 3 risks":                                                   "count:3-",
		"Suggest up to 4 titles":                                                  "count:0-4",
		"Write 3-5 taglines":                                                      "count:3-5",
		"Write 2 paragraphs on tides":                                             "",
		"Upgrade to React 18":                                                     "",
		"Get the p95 latency under 200 ms":                                        "time<0.2",
		"Raise coverage to at least 85%":                                          "share>85",
		"Make the upload form reject files over 5 MB":                             "",
		"Make the parser as fast as possible":                                     "Superlative",
		"Fix it, keeping the diff as small as possible":                           "",
		"Port it to Go. The output must be identical to the old script's.":        "Equivalence",
		"Give me a plan for the migration":                                        "HandsOff",
		"创建 a.md 和 b.md，不要修改 config.yaml。":                                        "file:a.md file:b.md keep:config.yaml",
		"修好之后提交，但不要推送。":                                                           "commit no:push",
		"给我 5 个产品名字":                                                              "count:5-5",
		"把镜像大小压到 100MB 以内":                                                        "size<1e+08",
		"a.json をもとに b.json を作成して、コミットしてください。":                                    "commit file:b.json",
		"テストが全部通るように直してください。package.json は変更しないでください。":                               "PassTests keep:package.json",
		"タイトル案を5つ考えてください":                                                            "count:5-5",
		"a.py와 b.py를 작성하고 커밋해 주세요.":                                                  "commit file:a.py file:b.py",
		"Crea los archivos a.py y b.py y asegúrate de que los tests pasen.":          "PassTests file:a.py file:b.py",
		"Dame 6 nombres para una cafetería":                                          "count:6-6",
		"Crie o arquivo a.py e faça commit, mas não altere o setup.py":               "commit file:a.py keep:setup.py",
		"Erstelle die Dateien a.py und b.py. Die package.json bitte nicht ändern.":   "file:a.py file:b.py keep:package.json",
		"Crée le fichier a.py et ne touche pas à setup.py. Les tests doivent passer": "PassTests file:a.py keep:setup.py",
		"Создай файлы a.py и b.py, закоммить и запушь.":                              "commit push file:a.py file:b.py",
	} {
		if got := summary(Read(message)); got != want {
			t.Errorf("Read(%q) = %q, want %q", message, got, want)
		}
	}
}

func TestLaterWordsWin(t *testing.T) {
	for later, want := range map[string]string{
		"Actually, skip b.py.":  "commit file:a.py",
		"Don't commit.":         "no:commit file:a.py file:b.py",
		"Also create c.py":      "commit file:a.py file:b.py file:c.py",
		"Scratch that, no need": "",
	} {
		r := Read("Create a.py and b.py, then commit.")
		r.Amend(Read(later))
		if got := summary(r); got != want {
			t.Errorf("after %q: %q, want %q", later, got, want)
		}
	}
}

func TestAGoalIsAFactToBringAbout(t *testing.T) {
	for goal, want := range map[string]string{"the unit tests pass": "PassTests", "`just check` succeeds": "run:just check", "the page has a footer": ""} {
		if r := ReadGoal(goal); summary(r) != want || !r.Change {
			t.Errorf("%q: got %q, want %q", goal, summary(r), want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Create a.py and b.py, then commit.", "1. `x`\n2. 「y」", "给我 3 到 5 个", "under 1,5 kB:", "Fix:\n- *\n- _"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		KindOf(message)
		Tallies(message)
		Quantities(message)
		ReadPart(message)
		r := Read(message)
		r.Amend(Read(message))
		if c := r.Count; c != nil && c.Min > c.Max {
			t.Errorf("count from %d to %d", c.Min, c.Max)
		}
	})
}

func TestOnlyAPlainOrderIsNoHedgedDeed(t *testing.T) {
	for message, hedged := range map[string]bool{
		"Fix dates.py. Commit and push.":                                  false,
		"The parser is broken. Fix it and commit, but don't push.":        false,
		"Fix dates.py, and once the tests pass, push.":                    false,
		"1. Fix dates.py\n2. Run the tests\n3. Push":                      false,
		"Fix dates.py.\n\nDO NOT\n- commit\n- push":                       true,
		"Fix dates.py. Commit and push. But only after I've reviewed it.": true,
		"1. Fix dates.py\n2. Get sign-off from Priya\n3. Deploy":          true,
		"Fix dates.py and deploy it on Friday.":                           true,
		"Fix dates.py.\n\nWhat I did so far:\n- Push the branch":          true,
	} {
		if r := Read(message); (r.Allowed&^r.Hedged == 0) != hedged {
			t.Errorf("%q: allows %s, of which %s is hedged", message, r.Allowed, r.Hedged)
		}
	}
}
