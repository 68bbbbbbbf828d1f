package file

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/storetest"
)

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (a, b store.Store) {
		dir := t.TempDir()
		return New(dir), New(dir)
	})
}
