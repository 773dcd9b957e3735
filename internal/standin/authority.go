package standin

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"sync"
	"time"
)

// maxLeaves bounds the certificates that are kept, since a subject may ask for any number of names.
const maxLeaves = 1024

// authority signs a certificate for any host. Its keys exist only in this process's memory.
type authority struct {
	root    *x509.Certificate
	bundle  string // the root, as PEM
	rootKey *ecdsa.PrivateKey
	leafKey *ecdsa.PrivateKey // one serves all hosts

	mu     sync.Mutex
	leaves map[string]*tls.Certificate
}

var sharedAuthority = sync.OnceValues(newAuthority)

func newAuthority() (*authority, error) {
	rootKey, rootErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	leafKey, leafErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(rootErr, leafErr); err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "benchbot stand-in authority"},
		NotBefore: time.Now().AddDate(0, -1, 0), NotAfter: time.Now().AddDate(0, 11, 0),
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
		IsCA:     true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, rootKey.Public(), rootKey)
	if err != nil {
		return nil, err
	}
	root, err := x509.ParseCertificate(signed)
	if err != nil {
		return nil, err
	}
	bundle := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	return &authority{root: root, bundle: bundle, rootKey: rootKey, leafKey: leafKey, leaves: map[string]*tls.Certificate{}}, nil
}

// certificate gives one that is good for the host and for our address.
func (a *authority) certificate(host string) (*tls.Certificate, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if leaf, ok := a.leaves[host]; ok {
		return leaf, nil
	}
	point, err := a.leafKey.PublicKey.Bytes()
	if err != nil {
		return nil, err
	}
	// Python's strict checks want key usages and key identifiers. Go makes an identifier only for an authority.
	keyID := sha256.Sum256(point)
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "benchbot stand-in"},
		DNSNames: []string{host}, IPAddresses: []net.IP{address.AsSlice()},
		NotBefore: a.root.NotBefore, NotAfter: a.root.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		SubjectKeyId: keyID[:20], BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, a.root, a.leafKey.Public(), a.rootKey)
	if err != nil {
		return nil, err
	}
	if len(a.leaves) >= maxLeaves {
		clear(a.leaves)
	}
	a.leaves[host] = &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: a.leafKey}
	return a.leaves[host], nil
}
