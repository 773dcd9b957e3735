package files

import "testing"

func TestADifferenceIsShownAsItsLine(t *testing.T) {
	for _, test := range []struct{ text, want, says string }{
		{text: "a\nb $ c\n", want: "a\nb $$ c\n", says: `line 2 of the file should be "b $$ c", and is "b $ c"`},
		{text: "a\nb\n", want: "a\r\nb\r\n", says: `line 1 of the file should be "a\r\n", and is "a\n"`},
		{text: "a\n", want: "a\nb\n", says: `the file ends before line 2, which should be "b\n"`},
		{text: "a\n\n", want: "a\n", says: `the file should end before line 2, which is "\n"`},
		{text: "caf\ufffd", want: "caf\xe9", says: `line 1 of the file should be "caf\xe9", and is "caf�"`},
	} {
		if got := describeDifference(test.text, test.want); got != test.says {
			t.Errorf("got %s, want %s", got, test.says)
		}
	}
}
