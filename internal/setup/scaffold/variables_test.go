package scaffold

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbot/benchbot/internal/config"
	"github.com/benchbot/benchbot/internal/testing/testbot"
)

func TestVariablesInSource(t *testing.T) {
	for name, test := range map[string]struct{ code, want string }{
		"node": {want: "A_KEY B_URL C_TOKEN D_EMAIL", code: `
			f(process.env.A_KEY, other, process.env["B_URL"] ?? "", process.env.C_TOKEN || process.env.D_EMAIL)
			const url = process.env.E_URL?.trim() ||
				DEFAULT_URL
			// process.env.F_KEY
			process.env.G_KEY = "x"`},
		"node stops": {want: "ORG TEAM", code: `
			const org = process.env.ORG, team = requireEnv("TEAM"), tag = process.env.TAG
			if (!org) { console.error("no org"); process.exit(1) }`},
		"destructuring": {want: "A_KEY", code: `const {A_KEY, B_URL = "https://b.example"} = process.env;`},
		"zod": {want: "A_ORG C_KEY", code: `
			A_ORG: z.string(),
			B_URL: z.string()
				.default("https://b.example"),
			C_KEY: z.string().optional(),
			D_TAG: z.string().optional(),`},
		"helper": {want: "A_TOKEN B_KEY", code: `config.get('A_TOKEN'); getConfig("key", "B_KEY"); getConfig("url", "C_URL", base)`},
		"python": {want: "A_SPACE B_KEY E_NAME", code: `
			os.environ["A_SPACE"], os.getenv("B_KEY", None), os.environ.get("C_URL", "https://c.example")
			if "D_NOTE" in os.environ: os.environ["D_NOTE"]
			name = os.getenv("E_NAME")
			if not name:
				raise ValueError()`},
		"pydantic": {want: "SHOP_API_KEY SHOP_ORG SHOP_URL TOKEN", code: `
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SHOP_")
    api_key: str | None = None
    org: str = Field(..., description="Yours")
    url: str
    docs_url: str = "https://docs.example"
    auth_url: str = Field(
        default="https://auth.example",
    )
    other: str = Field(alias="TOKEN")`},
		"go": {want: "A_TOKEN D_ORG SHOP_API_KEY", code: `
			const tokenVar = "A_TOKEN"
			os.Getenv(tokenVar)
			base := os.Getenv("B_URL")
			if base == "" {
				base = "https://b.example"
			}
			if u := os.Getenv("C_URL"); u != "" { return u }
			return defaultURL
			Org string ` + "`env:\"D_ORG,required\"`" + `
			URL string ` + "`env:\"E_URL\" envDefault:\"https://e.example\"`" + `
			viper.SetEnvPrefix("shop"); viper.GetString("api-key")`},
		"local default": {want: "A_URL", code: `env.A_URL || "http://localhost:3000"; env.B_HOST || "127.0.0.1"`},
		"switches and databases": {code: `env.DEBUG; env.PORT; env.LOG_LEVEL; env.HTTPS_PROXY; env.NODE_ENV; env.MCP_HOST
			os.environ["MCP_TRANSPORT"]; os.environ["DATABASE_URL"]; env.REDIS_HOST; env.A_KEY_FILE; env.HOME; env.USER`},
		"oauth beside a key": {want: "A_TOKEN", code: `env.A_TOKEN; env.A_CLIENT_ID; env.A_CLIENT_SECRET`},
		"oauth alone":        {want: "A_CLIENT_ID A_CLIENT_SECRET", code: `env.A_CLIENT_ID; env.A_CLIENT_SECRET; env.A_REDIRECT_URI`},
	} {
		all := variables{}
		all.findInSources([]string{test.code})
		if got := strings.Join(slices.Sorted(maps.Keys(all.madeUp())), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestInitSetsUpAWrapper(t *testing.T) {
	const description = "openapi: 3.0.0\npaths: {/a: {get: {}}}\n"
	const want = `
  env: {SHOP_URL: $UPSTREAM, SHOP_HOST: api.upstream.example, SHOP_TOKEN: made-up-shop-token, SHOP_EMAIL: made-up@example.com,
    SHOP_ORG: made-up, SHOP_TEAM_ID: "10001"}
`
	const upstream = "  upstream: {openapi: docs/api.yml}\n"
	for tools, wantConfig := range map[string]string{
		"":                               "toolcheck:\n  mcp: node \"$REV/server.js\"" + want + upstream,
		`tool("read_file"); readFile(f)`: "readtool:\n  mcp: node \"$REV/server.js\" \"$WORKSPACE\"" + want + "toolcheck:\n" + upstream,
	} {
		repo := testbot.NewRepo(t)
		for name, text := range map[string]string{
			"server.js":                   "new StdioServerTransport(); f(process.env.SHOP_URL); f(process.env.SHOP_HOST);" + tools,
			".env":                        "SHOP_TOKEN=real\nPRIVATE_TOKEN=real\n",
			".env.example":                "SHOP_TOKEN=real\r\nSTORE_URL=postgres://db\r\n# SPARE_KEY=\r\nSHOP_TEAM_ID=\r\n",
			"README.md":                   `"env": {"SHOP_EMAIL": "${input:email}"}`,
			"server.json":                 `{"packages": [{"environmentVariables": [{"name": "SHOP_ORG", "isRequired": true}]}]}`,
			"scripts/release.js":          "process.env.RELEASE_TOKEN",
			"server.test.js":              "process.env.OTHER_TOKEN",
			"openapitools.json":           "{}",
			"node_modules/a/openapi.yaml": description,
			"docs/api.yml":                description,
		} {
			repo.Write(name, text)
		}
		out := initIn(t, repo.Dir, "v1.0.0")
		if diff := cmp.Diff(parse(t, wantConfig), parse(t, read(t, repo, config.DefaultPath))); diff != "" {
			t.Error(diff)
		}
		if !strings.Contains(out, "made-up values for SHOP_EMAIL, SHOP_HOST") || !strings.Contains(out, "from docs/api.yml") {
			t.Error(out)
		}
	}
}
