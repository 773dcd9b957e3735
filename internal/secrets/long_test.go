//go:build e2e

package secrets_test

import "testing"

func TestLongNoPartOfASecretIsStoredUploadedOrPosted(t *testing.T) { tryWays(t, longWays) }
