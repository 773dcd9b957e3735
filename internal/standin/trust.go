package standin

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchbot/benchbot/internal/contain"
)

// bundleName is the file that holds our authority's certificate, and no other.
const bundleName = "authority.pem"

// bundleVariables are those by which runtimes and libraries are told whom to trust.
var bundleVariables = []string{
	"AWS_CA_BUNDLE", "CURL_CA_BUNDLE", "DENO_CERT", "GIT_SSL_CAINFO", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "HTTPLIB2_CA_CERTS",
	"NIX_SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE",
}

// proxyVariables, in either case, would send a client to a proxy that the box cannot reach.
var proxyVariables = []string{
	"ALL_PROXY", "GLOBAL_AGENT_HTTP_PROXY", "GLOBAL_AGENT_HTTPS_PROXY", "GRPC_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
	"NPM_CONFIG_HTTP_PROXY", "NPM_CONFIG_HTTPS_PROXY", "NPM_CONFIG_PROXY",
}

// folderVariable names a folder of further certificates. Go reads all of the machine's unless it is set.
const folderVariable = "SSL_CERT_DIR"

// trusting returns a copy of the environment in which clients trust the bundle and use no proxy.
func trusting(env []string, bundle string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == folderVariable || slices.Contains(bundleVariables, name) || slices.Contains(proxyVariables, strings.ToUpper(name))
	})
	for _, name := range bundleVariables {
		env = append(env, name+"="+bundle)
	}
	return append(env, folderVariable+"="+filepath.Dir(bundle))
}

// systemBundles are where Debian, Fedora and Alpine keep theirs.
var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}

// certifiBundles maps a checkout to a function that searches it once.
var certifiBundles sync.Map

// bundlesIn lists the files to replace with our bundle, for clients that read no variable or were not handed any.
func bundlesIn(box contain.Box) []string {
	bundles := slices.Clone(systemBundles)
	for checkout := range box.Layers {
		find, _ := certifiBundles.LoadOrStore(checkout, sync.OnceValue(func() []string { return findCertifi(checkout) }))
		bundles = append(bundles, find.(func() []string)()...)
	}
	return bundles
}

// findCertifi lists the bundles of Python's certifi package below a folder.
func findCertifi(checkout string) []string {
	var found []string
	// What cannot be read is passed over.
	_ = fs.WalkDir(os.DirFS(checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type().IsRegular() {
			return nil
		}
		// The walk follows no link, but this looks one step into one, which may be to a folder of libraries.
		bundle := filepath.Join(checkout, path, "certifi", "cacert.pem")
		if info, err := os.Stat(bundle); err == nil && info.Mode().IsRegular() {
			found = append(found, bundle)
		}
		if entry.IsDir() && slices.Contains([]string{".git", "__pycache__", "node_modules", "site-packages"}, entry.Name()) {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
