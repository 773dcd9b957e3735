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
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEncodingsAreReadAndSearched(t *testing.T) {
	dir := newWorkspace(t, nil)
	c := serve(t, dir)
	for _, test := range []struct {
		encoding encoding.Encoding
		text     string
	}{
		{unicode.UTF8, "naïve 日本語 🙂"},
		{unicode.UTF8BOM, "naïve"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "日本語 🙂"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "日本語 🙂"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "no mark, naïve"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "no mark, naïve"},
		{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "naïve 🙂"},
		{charmap.ISO8859_1, "Größe, ação, déjà vu à 20°"},
		{charmap.Windows1252, "“quoted” costs 5 €"},
		{charmap.Windows1251, "Привет, это файл настроек"},
		{simplifiedchinese.GBK, "你好"},
		{simplifiedchinese.GBK, "这是一个配置文件，请不要修改。"},
		{traditionalchinese.Big5, "這是一個設定檔，請不要修改。"},
		{japanese.ShiftJIS, "これは設定ファイルです。"},
		{japanese.EUCJP, "これは設定ファイルです。"},
		{korean.EUCKR, "이것은 설정 파일입니다"},
	} {
		// The second file has nothing but ASCII in its first buffers.
		for _, filler := range []int{0, 20_000} {
			stored, err := test.encoding.NewEncoder().String(strings.Repeat("filler\n", filler) + test.text + "\r\n")
			if err != nil {
				t.Fatal(err)
			}
			files{"f": stored}.writeTo(t, dir)
			number := strconv.Itoa(filler + 1)
			got := c.do("read_file", arguments{"path": "f", "tail": 1})
			if !strings.HasSuffix("\n"+got, "\n"+number+"\t"+test.text+"\n") {
				t.Errorf("%v: read %q, want %q", test.encoding, got, test.text)
			}
			got = c.do("search_files", arguments{"pattern": "^" + test.text + "$"})
			if got != "f:"+number+": "+test.text+"\n" {
				t.Errorf("%v: found %q, want %q", test.encoding, got, test.text)
			}
		}
	}
}

func TestALongLineComesWholeByItsHints(t *testing.T) {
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
