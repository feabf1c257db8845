//go:build unix

package crashtest

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	gosync "sync"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// The program has no way to lift its rate limit, so the process that is killed is this test binary,
// which downloads the history when this variable names e-Gov, the mirror and the size of a batch.
const downloaderVariable = "HOUKI_EGOV_TEST_DOWNLOADER"

// runDownloader prints a line for each law that is done.
func runDownloader(setting string) int {
	parts := strings.Split(setting, "\n")
	batch, _ := strconv.Atoi(parts[2])
	client := egov.New(egov.Options{BaseURL: parts[0], RequestsPerSecond: 1e6, Backoff: time.Microsecond})
	syncer := &sync.Syncer{Dir: mirror.Dir(parts[1]), Client: client, Now: time.Now, Observer: sync.Silent{}}
	_, err := syncer.DownloadHistory(context.Background(), sync.HistoryOptions{
		FirstBatch: batch, Backoff: time.Millisecond, Progress: func(p sync.HistoryProgress) { fmt.Println(p.Done) },
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

const kills = 20

// historyRig is a mirror whose history is downloaded by processes that get killed.
type historyRig struct {
	*testing.T
	world *egovtest.World
	dir   mirror.Dir
	batch int

	mu    gosync.Mutex
	asked map[string]int
}

func (h *historyRig) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if strings.HasPrefix(req.URL.Path, "/api/2/law_") {
		h.mu.Lock()
		h.asked[req.URL.Path]++
		h.mu.Unlock()
	}
	h.world.ServeHTTP(w, req)
}

func (h *historyRig) syncer(dir mirror.Dir) *sync.Syncer {
	return &sync.Syncer{Dir: dir, Now: time.Now, Observer: sync.Silent{}}
}

// download runs one process, and kills it so long after it has reached a number of laws. It reports
// whether the process finished by itself.
func (h *historyRig) download(url string, killAt int, delay time.Duration) (finished bool) {
	cmd := exec.CommandContext(h.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = []string{fmt.Sprintf("%s=%s\n%s\n%d", downloaderVariable, url, h.dir, h.batch)}, os.Stderr
	out, err := cmd.StdoutPipe()
	noError(h.T, err)
	noError(h.T, cmd.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if done, _ := strconv.Atoi(lines.Text()); done >= killAt {
			time.Sleep(delay)
			_ = cmd.Process.Kill()
			break
		}
	}
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code > 0 {
		h.Fatalf("the download failed with exit code %d", code)
	}
	return cmd.ProcessState.Success()
}

// downloadAcrossKills spreads the kills over the first nine tenths of the laws, and returns a replica
// that is made from a bundle of the result.
func (h *historyRig) downloadAcrossKills(laws int, maxDelay time.Duration) mirror.Dir {
	h.asked = map[string]int{}
	server := httptest.NewServer(h)
	defer server.Close()
	random := rand.New(rand.NewPCG(1, 2))
	killed := 0
	for n := 1; n <= kills; n++ {
		if !h.download(server.URL, laws*9/10*n/kills, time.Duration(random.Int64N(int64(maxDelay)))) {
			killed++
		}
	}
	h.download(server.URL, laws+1, 0)
	repeated := 0
	for _, times := range h.asked {
		repeated += times - 1
	}
	h.Logf("%d kills, %d distinct requests, %d repeated", killed, len(h.asked), repeated)
	if repeated > killed { // a kill costs the request in flight, and nothing else
		h.Errorf("%d requests were repeated after %d kills", repeated, killed)
	}
	health, err := h.syncer(h.dir).Check(h.Context())
	if err != nil || !health.Sound() || !health.Covers(mirror.HistoryBegins) {
		h.Fatalf("%v: %+v", err, health)
	}
	bundle, replica := filepath.Join(h.TempDir(), "laws.bundle"), mirror.Dir(h.TempDir())
	_, err = h.syncer(h.dir).Export(h.Context(), bundle, "")
	noError(h.T, err)
	_, err = h.syncer(replica).Import(h.Context(), []string{bundle}, nil)
	noError(h.T, err)
	return replica
}

func TestAHistoryDownloadCompletesAcrossKills(t *testing.T) {
	const laws = 120
	world := egovtest.New("2026-03-10")
	for n := 1; n <= laws; n++ {
		r := egovtest.Revision{LawID: fmt.Sprintf("410AC%010d", n), Title: "第" + law.Kanji(n) + "灯台法", Enforced: "1998-04-01", Text: "第一条 光度は、ED2017とする。"}
		world.Add(r)
		for year := 2018; year <= 2018+n%4; year++ {
			by := egovtest.Amendment{AmendID: fmt.Sprintf("430AC%010d", year-2000)}
			r = r.Change(by, law.Day(fmt.Sprint(year, "-04-01")), fmt.Sprint("ED", year-1), fmt.Sprint("ED", year))
			world.Add(r)
		}
	}
	h := &historyRig{T: t, world: world, dir: mcptest.Mirrored(t, world).Source.Dir, batch: 4}
	replica := mcptest.Live(t, world, mcptest.Offline, mcptest.In(h.downloadAcrossKills(laws, 20*time.Millisecond)))
	for year := 2017; year <= 2021; year++ {
		at, amended := fmt.Sprint(year, "-06-01"), 0
		for n := 1; n <= laws; n++ {
			edition := min(year, 2018+n%4)
			if edition == year {
				amended++
			}
			replica.Call(t, "get_law", mcptest.Args{"law_name": fmt.Sprintf("410AC%010d", n), "article": "1", "at": at}).
				Check(mcptest.Want{"markdown": fmt.Sprint("~ED", edition), "meta.source": "mirror"})
		}
		replica.Call(t, "search_fulltext", mcptest.Args{"keyword": fmt.Sprint("ED", year), "at": at}).Check(mcptest.Want{"total": strconv.Itoa(amended)})
	}
}
