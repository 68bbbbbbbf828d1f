package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// MaxRecordBytes bounds a Record's JSON.
	MaxRecordBytes = 64 << 10
	// IDLength is the number of hexadecimal digits in a Record's ID.
	IDLength = 16
)

// Seal makes r ready to keep: it fills in the fields that a Store owns, masks
// secrets and bounds the size. It returns the result and its JSON, on one line.
func Seal(r Record, s Session) (Record, []byte, error) {
	var id [IDLength / 2]byte
	rand.Read(id[:])
	r.Version, r.ID, r.Session = Version, hex.EncodeToString(id[:]), s
	r.Time = time.Now().UTC().Truncate(time.Microsecond)
	for room := roomiest; room >= tightest; room /= 2 {
		r = room.record(r)
		data, err := json.Marshal(&r, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return Record{}, nil, fmt.Errorf("encode decision: %w", err)
		}
		if len(data) <= MaxRecordBytes {
			return r, data, nil
		}
	}
	return Record{}, nil, fmt.Errorf("encode decision: larger than %d bytes", MaxRecordBytes)
}

// Decode reads a sealed record. It reports false for one that is damaged or of
// a version that this release does not know.
func Decode(data []byte) (Record, bool) {
	var r Record
	if err := json.Unmarshal(data, &r); err != nil || r.Version != Version || r.ID == "" {
		return Record{}, false
	}
	return r, true
}

// Digest is a name for s, of fixed length and safe in any path.
func (s Session) Digest() string { return Digest(s.Owner, s.Host, s.ID) }

// Digest hashes a list of strings to 32 hexadecimal digits.
func Digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// IsIDPrefix reports whether a Record's ID could start with s.
func IsIDPrefix(s string) bool {
	return s != "" && len(s) <= IDLength && strings.Trim(s, "0123456789abcdef") == ""
}

// Sealed returns q with its names in the form that Seal gives them.
func (q Query) Sealed() Query {
	q.Owner, q.Host, q.Session, q.Project = name(q.Owner), name(q.Host), name(q.Session), name(q.Project)
	return q
}

// Only turns the records that match an ID prefix into Get's result.
func Only(found []Record) (Record, error) {
	switch len(found) {
	case 0:
		return Record{}, ErrNotFound
	case 1:
		return found[0], nil
	}
	return Record{}, ErrAmbiguous
}
