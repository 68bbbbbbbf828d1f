package file

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/store"
)

const (
	segmentBytes  = 4 << 20
	segmentPrefix = "decisions-"
	segmentSuffix = ".jsonl"
)

// A place is where the log holds one decision.
type place struct {
	ID      string `json:"id"`
	Segment int    `json:"segment"`
	Offset  int64  `json:"offset"`
}

// A decisionLog is a run of numbered files, of which only the last grows. None
// is ever renamed, so readers need no lock and a place stays true.
type decisionLog struct {
	*lock
	segmentBytes int64
	// current is the segment last written, or 0. The lock guards it.
	current int
}

func (l *decisionLog) segmentPath(n int) string {
	return filepath.Join(l.dir, fmt.Sprintf("%s%06d%s", segmentPrefix, n, segmentSuffix))
}

// segments returns the segments' numbers, oldest first.
func (l *decisionLog) segments() ([]int, error) {
	files, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, f := range files {
		n, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(f.Name(), segmentPrefix), segmentSuffix))
		if n > 0 && f.Name() == filepath.Base(l.segmentPath(n)) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

// append adds a line and calls commit. If either fails, the log is left as it was.
func (l *decisionLog) append(ctx context.Context, id string, line []byte, maxBytes int64, commit func(place) error) error {
	release, err := l.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	f, size, err := l.openCurrent(maxBytes)
	if err != nil {
		return err
	}
	defer f.Close()

	at := place{ID: id, Segment: l.current, Offset: size}
	line = append(line, '\n')
	if endsMidLine(f, size) {
		line = slices.Insert(line, 0, '\n')
		at.Offset++
	}
	if _, err = f.WriteAt(line, size); err == nil {
		err = commit(at)
	}
	if err != nil {
		return errors.Join(err, f.Truncate(size))
	}
	return nil
}

func endsMidLine(f *os.File, size int64) bool {
	last := []byte{'\n'}
	if size > 0 {
		_, _ = f.ReadAt(last, size-1)
	}
	return last[0] != '\n'
}

// openCurrent opens the last segment, or starts another if that is full.
func (l *decisionLog) openCurrent(maxBytes int64) (*os.File, int64, error) {
	// A segment with room left can have no successor.
	if l.current > 0 {
		if f, size, _ := l.openWithRoom(0); f != nil {
			return f, size, nil
		}
	}
	numbers, err := l.segments()
	if err != nil {
		return nil, 0, err
	}
	l.current = 1
	if len(numbers) > 0 {
		l.current = numbers[len(numbers)-1]
	}
	for ; ; l.current++ {
		if f, size, err := l.openWithRoom(os.O_CREATE); f != nil || err != nil {
			return f, size, err
		}
		l.dropOldest(numbers, maxBytes-l.segmentBytes)
	}
}

// openWithRoom opens the current segment, and returns no file if it is full.
func (l *decisionLog) openWithRoom(flag int) (*os.File, int64, error) {
	f, err := os.OpenFile(l.segmentPath(l.current), os.O_RDWR|noWait|flag, fileMode)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || info.Size() >= l.segmentBytes {
		f.Close()
		return nil, 0, err
	}
	return f, info.Size(), nil
}

// dropOldest removes the segments that do not fit in room, but never the last.
func (l *decisionLog) dropOldest(numbers []int, room int64) {
	keep := int(max(1, room/l.segmentBytes))
	for _, n := range numbers[:max(0, len(numbers)-keep)] {
		os.Remove(l.segmentPath(n))
	}
}

// read returns up to limit bytes of a segment, and none of a dropped one.
func (l *decisionLog) read(buf []byte, segment int, offset, limit int64) ([]byte, error) {
	f, err := os.OpenFile(l.segmentPath(segment), os.O_RDONLY|noWait, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return buf[:0], nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	size := int(max(0, min(limit, info.Size()-offset)))
	buf = slices.Grow(buf[:0], size)[:size]
	n, err := f.ReadAt(buf, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buf[:n], err
}

// readFrom returns a segment's whole lines from offset on.
func (l *decisionLog) readFrom(buf []byte, segment int, offset int64) ([]byte, error) {
	data, err := l.read(buf, segment, offset, l.segmentBytes+2*store.MaxRecordBytes)
	return data[:bytes.LastIndexByte(data, '\n')+1], err
}

// at returns the decision at p, if the log still holds it.
func (l *decisionLog) at(p place) (store.Record, bool) {
	data, _ := l.read(nil, p.Segment, p.Offset, store.MaxRecordBytes)
	line, _, _ := bytes.Cut(data, []byte{'\n'})
	r, ok := store.Decode(line)
	return r, ok && r.ID == p.ID
}

// linesBackward yields each line that a newline ends, with its offset, last first.
func linesBackward(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for end := bytes.LastIndexByte(data, '\n') + 1; end > 0; {
			start := bytes.LastIndexByte(data[:end-1], '\n') + 1
			if !yield(start, data[start:end]) {
				return
			}
			end = start
		}
	}
}
