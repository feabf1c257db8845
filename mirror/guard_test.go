package mirror_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

func rankBadly(scores []int) (best int, err error) {
	defer mirror.Guard(&err)()
	return scores[0], nil
}

func TestAPanicInOurOwnCodeIsNoDamage(t *testing.T) {
	_, err := rankBadly(nil)
	panicked, ok := errors.AsType[*mirror.PanicError](err)
	if !ok || mirror.IsDamage(err) || !strings.Contains(panicked.Stack(), "rankBadly") {
		t.Errorf("error %v", err)
	}
}
