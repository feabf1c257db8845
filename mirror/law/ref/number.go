package ref

import (
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Number is the number of an article, paragraph or item with up to five branches (第五条の二の三),
// packed so that numbers compare with < in the order of a law and cost no allocation. 0 is no number.
type Number uint64

const (
	branchBits  = 10
	maxBranches = 5
	headShift   = branchBits * maxBranches
	maxBranch   = 1<<branchBits - 1
	maxHead     = 1<<(64-headShift) - 1
)

// Unnumbered is the Target.Appendix of a 別表 that is a law's only one.
const Unnumbered Number = 1

// Whole returns the number without branches. One too large for any law stays too large for any law.
func Whole(n int) Number { return Number(min(max(n, 0), maxHead)) << headShift } //nolint:gosec // clamped

// Head returns the number before the branches.
func (n Number) Head() int { return int(n >> headShift) } //nolint:gosec // 14 bits

// branch appends a branch. Past the last one that fits, it makes a number that no law has.
func (n Number) branch(b int) Number {
	for shift := headShift - branchBits; shift >= 0; shift -= branchBits {
		if n>>shift&maxBranch == 0 {
			return n | Number(min(max(b, 0), maxBranch))<<shift //nolint:gosec // clamped
		}
	}
	return n | maxBranch
}

// Num returns the number as the XML writes it, or "" for 0.
func (n Number) Num() law.Num {
	if n.Head() == 0 {
		return ""
	}
	out := strconv.AppendInt(make([]byte, 0, 32), int64(n.Head()), 10)
	for shift := headShift - branchBits; shift >= 0 && n>>shift&maxBranch != 0; shift -= branchBits {
		out = strconv.AppendUint(append(out, '_'), uint64(n>>shift&maxBranch), 10)
	}
	return law.Num(out)
}

// String returns the form that responses use: 57の2.
func (n Number) String() string { return n.Num().String() }

// Bounds returns the ends of a merged range, or the same number twice.
func Bounds(num law.Num) (first, last Number) {
	from, to := num.Bounds()
	if first = pack(from); from == to {
		return first, first
	}
	return first, pack(to)
}

func pack(num law.Num) Number {
	head, size := law.ScanNumber(string(num))
	n := Whole(head)
	for size > 0 && size < len(num) && num[size] == '_' {
		b, more := law.ScanNumber(string(num[size+1:]))
		n, size = n.branch(b), size+1+more
	}
	return n
}
