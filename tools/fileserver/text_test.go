package fileserver_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// storedTexts are files in each kind of encoding. Those with no name need none to be read.
var storedTexts = []struct {
	name     string
	encoding encoding.Encoding
	text     string
}{
	{encoding: unicode.UTF8, text: "naïve 日本語 🙂"},
	{encoding: unicode.UTF8BOM, text: "naïve"},
	{encoding: unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text: "日本語 🙂"},
	{encoding: unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text: "日本語 🙂"},
	{name: "UTF-16LE", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), text: "no mark, naïve"},
	{name: "UTF-16BE", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), text: "no mark, naïve"},
	{name: "latin1", encoding: charmap.ISO8859_1, text: "Größe, ação, déjà vu à 20°"},
	{name: "windows-1252", encoding: charmap.Windows1252, text: "“quoted” costs 5 €"},
	{name: "Windows-1251", encoding: charmap.Windows1251, text: "Привет, это файл настроек"},
	{name: "GBK", encoding: simplifiedchinese.GBK, text: "这是一个配置文件，请不要修改。"},
	{name: "Big5", encoding: traditionalchinese.Big5, text: "這是一個設定檔，請不要修改。"},
	{name: "Shift_JIS", encoding: japanese.ShiftJIS, text: "これは設定ファイルです。"},
	{name: "EUC-JP", encoding: japanese.EUCJP, text: "これは設定ファイルです。"},
	{name: "EUC-KR", encoding: korean.EUCKR, text: "이것은 설정 파일입니다"},
}

func TestAnEncodingIsReadByItsMarkOrItsNameAndNeverGuessed(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, nil)
	c := serve(t, dir)
	for _, test := range storedTexts {
		// The second file has nothing but ASCII in its first buffers.
		for _, filler := range []int{0, 20_000} {
			stored, err := test.encoding.NewEncoder().String(strings.Repeat("filler\n", filler) + test.text + "\r\n")
			if err != nil {
				t.Fatal(err)
			}
			files{"f": stored}.writeTo(t, dir)
			number := strconv.Itoa(filler + 1)
			got := c.do("read_file", arguments{"path": "f", "tail": 1, "encoding": test.name})
			if got != number+"\t"+test.text+"\n" {
				t.Errorf("%v: read %q, want %q", test.encoding, got, test.text)
			}
			got = c.do("search_files", arguments{"pattern": "^" + test.text + "$", "encoding": test.name})
			if got != "f:"+number+": "+test.text+"\n" {
				t.Errorf("%v: found %q, want %q", test.encoding, got, test.text)
			}
			got = c.do("read_file", arguments{"path": "f", "limit": 1})
			if refused := matches(got, "error: ...give encoding..."); refused != (test.name != "") {
				t.Errorf("%v, with no name: read %q", test.encoding, got)
			}
		}
	}
}

func TestAnEditKeepsTheEncodingAndEveryOtherByte(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t, nil)
	c := serve(t, dir)
	rapid.Check(t, func(r *rapid.T) {
		test := rapid.SampledFrom(storedTexts).Draw(r, "encoding")
		texts := rapid.StringOf(rapid.RuneFrom([]rune(test.text + "\n")))
		start, added, end := texts.Draw(r, "start"), strings.Trim(texts.Draw(r, "added"), "\n"), texts.Draw(r, "end")
		before, _ := test.encoding.NewEncoder().String("<" + start + "#" + end)
		want, _ := test.encoding.NewEncoder().String("<" + start + added + end)
		files{"f": before}.writeTo(t, dir)
		said := c.do("edit_file", arguments{"path": "f", "old_text": "#", "new_text": added, "encoding": test.name})
		if got := readFiles(t, dir)["f"]; got != want {
			r.Fatalf("got %q, want %q: %s", got, want, said)
		}
	})
}

func TestALongLineComesWholeByItsHints(t *testing.T) {
	t.Parallel()
	hint := regexp.MustCompile(` \[line cut: .* column=(\d+)\]$`)
	// The prefixes put a character across each buffer's end in every way.
	for _, prefix := range []string{"", "a", "ab", "abc"} {
		line := prefix + strings.Repeat("🙂", 40_000)
		c := serve(t, newWorkspace(t, files{"f": line + "\r\n"}))
		whole, given := "", arguments{"path": "f"}
		for len(whole) <= len(line) {
			piece := strings.TrimSuffix(strings.TrimPrefix(c.do("read_file", given), "1\t"), "\n")
			next := hint.FindStringSubmatch(piece)
			if next == nil {
				whole += piece
				break
			}
			whole += strings.TrimSuffix(piece, next[0])
			given["column"], _ = strconv.Atoi(next[1])
		}
		if whole != line {
			t.Errorf("after %q: got %d bytes, which are not the line's %d", prefix, len(whole), len(line))
		}
	}
}
