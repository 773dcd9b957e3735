package secrets_test

import (
	"bufio"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbot/benchbot/internal/secrets"
)

// alphabets make the kinds of secret. Their letters are rare ones, so that no report holds a short secret by chance.
var alphabets = []string{
	"qzxjvkQZXJVK0123456789",
	"qzxjvk",
	`qzxjvkQZ79"\'/<>&*_|$%# `,
	"qzxjvkQZ79éж鍵🔑",
	"qzxjvkQZXJVK0123456789+/\n",
}

func randomSecret(random *rand.Rand) string {
	letters := []rune(alphabets[random.IntN(len(alphabets))])
	length := 4 + random.IntN([]int{4, 20, 60, 600}[random.IntN(4)])
	secret := make([]rune, length)
	for i := range secret {
		secret[i] = letters[random.IntN(len(letters))]
	}
	secret[0], secret[length-1] = 'q', 'z' // a value is trimmed
	return string(secret)
}

// pieceIn returns the secret, or 8 bytes of it, if the text holds that.
func pieceIn(text, secret string) string {
	size := min(8, len(secret))
	for at := range len(secret) - size + 1 {
		if strings.Contains(text, secret[at:at+size]) {
			return secret[at : at+size]
		}
	}
	return ""
}

type choppedReader struct {
	from   io.Reader
	random *rand.Rand
}

func (c choppedReader) Read(buffer []byte) (int, error) {
	return c.from.Read(buffer[:min(len(buffer), 1+c.random.IntN(40))])
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func TestAStreamHidesEachSpellingWhereverItsReadsEnd(t *testing.T) {
	spellings := []func(string) string{
		func(secret string) string { return secret },
		inJSON,
		func(secret string) string { return inJSON(inJSON(secret)) },
		func(secret string) string { return strconv.Quote(secret)[1 : len(strconv.Quote(secret))-1] },
		func(secret string) string { return strings.Join(strings.Fields(secret), " ") },
		url.QueryEscape,
	}
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		secret := randomSecret(random)
		before, after := strings.Repeat("a line\n", random.IntN(9))+strings.Repeat("=", random.IntN(99)), ", and on\n"[:random.IntN(10)]
		text := before + spellings[random.IntN(len(spellings))](secret) + after
		stream := secrets.New(map[string]string{"S": secret}).Reader(choppedReader{strings.NewReader(text), random})
		if got, err := io.ReadAll(stream); err != nil || string(got) != before+"$S"+after {
			t.Fatalf("seed %d: %q became %q, %v", seed, text, got, err)
		}
	}
}

func TestAReplyArrivesWhileTheServerWaits(t *testing.T) {
	const reply = `{"type": "text", "text": "done"}` + "\n"
	account := "{\n  \"type\": \"service_account\",\n  \"id\": \"4f9a81c2e7\"\n}"
	fromServer, server := io.Pipe()
	defer server.Close()
	go func() { _, _ = io.WriteString(server, reply+"and half a line") }()
	got, err := bufio.NewReader(secrets.New(map[string]string{"ACCOUNT": account}).Reader(fromServer)).ReadString('\n')
	if err != nil || got != reply {
		t.Errorf("got %q, %v", got, err)
	}
}

func BenchmarkReader(b *testing.B) {
	text := strings.Repeat(`{"type": "text", "text": "The 3 quick brown foxes of src/Main.go"}`, 16<<10)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = io.Copy(io.Discard, set.Distinct().Reader(strings.NewReader(text)))
	}
}
