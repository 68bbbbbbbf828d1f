package work

import "testing"

func TestFindTest(t *testing.T) {
	for _, c := range []struct {
		printed, content string
		found            bool
		skip             string
	}{
		{"tests/test_a.py::Cart::test_empty[0]", "@pytest.mark.skip\n@slow\ndef test_empty(n):\n  f()", true, "@pytest.mark.skip"},
		{"test_empty (tests.Cart)", "def test_empty(self):\n  f()\n@unittest.skip('x')\ndef test_full(self):", true, ""},
		{"test_empty", "@pytest.mark.skipif(WINDOWS)\ndef test_empty():", true, ""},
		{"TestParse/leap", "func TestParse(t *testing.T) {\n\tt.Skip()\n}", true, "t.Skip()"},
		{"TestParse", "func TestParse(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()", true, ""},
		{"cart › adds up", "it.skip('adds up', () => {})", true, "it.skip('adds up', () => {})"},
		{"cart › adds up", "it('adds up', f)\nit.skip('other', f)", true, ""},
		{"test_empty", "# def test_empty():\ndef test_empty_list():", false, ""},
	} {
		if found, skip := FindTest(c.content, TestName(c.printed)); found != c.found || skip != c.skip {
			t.Errorf("%s in %q: got %t, %q", c.printed, c.content, found, skip)
		}
	}
}
