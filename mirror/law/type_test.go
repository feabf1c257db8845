package law_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestAnOrderWithTheForceOfAnActIsOfBothTypes(t *testing.T) {
	for _, c := range []struct {
		listed law.Type
		id     string
		want   law.Type
	}{
		{law.Act, "321IO0000000901", "Act,ImperialOrder"},
		{law.Act, "324CO0000000901", "Act,CabinetOrder"},
		{law.Act, "322M40000100901", "Act,MinisterialOrdinance"},
		{law.Act, "322AC0000000901", law.Act},
		{law.Act, "117DF1000000901", law.Act},
		{law.CabinetOrder, "321IO0000000901", law.CabinetOrder},
		{"Act,ImperialOrder", "321IO0000000901", "Act,ImperialOrder"},
	} {
		if got := c.listed.Completed(c.id); got != c.want {
			t.Errorf("%s with id %s: %s, want %s", c.listed, c.id, got, c.want)
		}
	}
	both := law.Type("Act,ImperialOrder")
	if !both.Is(law.Act) || !both.Is(law.ImperialOrder) || !both.Is("") || both.Is(law.CabinetOrder) || both.Name() != "法律" {
		t.Errorf("%s is not read as its two parts", both)
	}
}

func TestTypesAreFoundByTheirNames(t *testing.T) {
	for _, want := range law.Types() {
		if law.TypeNamed(want.Name()) != want || law.TypeNamed(want.Category()) != want {
			t.Errorf("%s is not found by %q and %q", want, want.Name(), want.Category())
		}
	}
	if got := law.TypeNamed(""); got != "" {
		t.Errorf("the empty name gives %s", got)
	}
}
