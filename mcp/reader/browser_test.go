package reader_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is one tab of Chromium on the reader of the invented laws.
type browser struct {
	*testing.T
	ctx         context.Context
	origin, axe string
}

func unavailable(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("HOUKI_EGOV_REQUIRE_CORPUS") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("HOUKI_EGOV_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	unavailable(t, "no browser: put chromium on PATH, or name one in HOUKI_EGOV_TEST_BROWSER")
	return ""
}

func startBrowser(t *testing.T) browser {
	t.Helper()
	if testing.Short() {
		t.Skip("-short starts no browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(3*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root with its sandbox
	}
	axe, err := os.ReadFile("../../.ci/client/node_modules/axe-core/axe.min.js")
	if err != nil {
		unavailable(t, "no axe-core: run npm ci --prefix .ci/client")
	}
	_, site := offline(t)
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	b := browser{t, ctx, server.URL, string(axe)}
	var watching sync.WaitGroup
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	b.do(chromedp.EmulateViewport(1280, 900))
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("in the browser: %s", message)
			}
		}
	})
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := b.ctx, func() {}
	if chromedp.FromContext(ctx).Browser != nil { // the first run's context is the browser's own
		ctx, cancel = context.WithTimeout(ctx, 2*time.Minute)
	}
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) evaluate(script string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%.200s: %v", script, err)
	}
	return result
}

// until waits for an expression to be true, through any loading of a page.
func (b browser) until(condition string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if done, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); done && err == nil {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("never true: %s (%v) on %s", condition, err, b.evaluate("location.href + document.body.innerText"))
		}
	}
}

// sees waits until the page's script has run and an element shows those words.
func (b browser) sees(selector, words string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelector(".ready") && [...document.querySelectorAll(%q)].some(e => e.innerText.includes(%q))`, selector, words))
}

func (b browser) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.origin + path))
	b.sees("body", "")
}

// point returns the middle of the first line of the first element with those words, which it scrolls to.
func (b browser) point(selector, words string) (x, y float64) {
	b.Helper()
	at := b.evaluate(fmt.Sprintf(`(async () => {
		const element = [...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q));
		element.scrollIntoView({block: "center"});
		await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
		const line = element.getClientRects()[0];
		return (line.left + line.width / 2) + " " + (line.top + line.height / 2);
	})()`, selector, words))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		b.Fatal(err)
	}
	return x, y
}

func (b browser) click(selector, words string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.point(selector, words)))
}

func (b browser) hover(selector, words string) {
	b.Helper()
	x, y := b.point(selector, words)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
}

// audit fails on what axe-core calls serious or critical, and on a page that is wider than the window.
func (b browser) audit() {
	b.Helper()
	problems := b.evaluate(b.axe + `;axe.run({preload: false}).then(result => result.violations
		.filter(v => ["serious", "critical"].includes(v.impact))
		.map(v => v.id + ": " + v.nodes.map(n => n.target + " " + n.failureSummary).slice(0, 3).join("; "))
		.concat(document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["it scrolls sideways"] : []).join("\n"))`)
	if problems != "" {
		b.Errorf("%s:\n%s", b.evaluate("location.href"), problems)
	}
}

func emulate[P, R any](b browser, command cdp.Command[P, R], params P) {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, command, params); err != nil {
		b.Fatal(err)
	}
}

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	for _, journey := range []struct {
		name string
		walk func(browser)
	}{
		{"search to article to reference to definition", searchAndFollow},
		{"a change of date and a comparison", changeTheDate},
		{"a checked docx", checkADocx},
		{"folding, digits and copying", foldAndCopy},
		{"digits", digits},
		{"keys", keys},
		{"every page on a phone, in the dark", phone},
		{"on paper and without script", paper},
	} {
		t.Run(journey.name, func(t *testing.T) { journey.walk(browser{t, b.ctx, b.origin, b.axe}) })
	}
}

func searchAndFollow(b browser) {
	b.open("/")
	b.audit()
	b.do(chromedp.SendKeys(chromedp.CSS("#q"), "相殺"+kb.Enter))
	b.sees(".hits mark", "相殺")
	b.audit()
	b.click(".hits a", "第12条")
	b.sees("h1", "相殺の禁止")
	b.hover("#provision .ref", "前条第一項")
	b.sees("#preview .aimed", "損害を賠償する責任")
	b.audit()
	b.click("#provision .ref", "前条第一項")
	b.sees("#provision :target", "損害を賠償する責任")
	b.hover("#provision .term", "屋外照明")
	b.sees("#preview", "次に掲げる設備")
	b.click("#provision .term", "屋外照明")
	b.sees("#provision :target", "次に掲げる設備")
	b.click(".path a", "星空保全法")
	b.sees(".contents", "第二編")
	b.audit()
	b.open(applier + "/article/2")
	b.sees("#read_as ins", "海上保安庁長官")
	b.audit()
}

func changeTheDate(b browser) {
	b.open(act + "/article/4")
	b.sees("#provision", "三十日以内")
	b.audit()
	b.evaluate(`document.querySelector(".date [type=date]").value = "2026-04-01"`)
	b.click(".date button", "")
	b.sees("#provision", "二十日以内")
	b.sees(".when.other", "2026-04-01 施行の版")
	b.click("#timeline a.ref", "第4条")
	b.sees(".comparison ins", "二十日")
	b.sees(".when", "2026-04-01 時点")
	b.audit()
	b.click(".masthead a", "改正")
	b.sees(".day", "星空保全法")
	b.audit()
}

func checkADocx(b browser) {
	file := filepath.Join(b.TempDir(), "規程.docx")
	if err := os.WriteFile(file, []byte(docx(b.T, "星空保全法第12条による。", "星空保全法第99条も同じ。")), 0o600); err != nil {
		b.Fatal(err)
	}
	b.open("/verify")
	b.audit()
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	b.click("#check", "")
	b.sees(".draft .wrong", "星空保全法第99条")
	b.sees(".draft .right", "星空保全法第12条")
	b.audit()
	b.click(".draft .wrong", "")
	b.sees(":target", "2 段落目")
}

func foldAndCopy(b browser) {
	b.open(applier + "/article/1")
	b.click("[data-setting=fold]", "")
	b.until(`!document.querySelector("#provision").innerText.includes("総トン数")`)
	b.audit()
	b.click(".unfold", "")
	b.sees("#provision", "総トン数二十トン")
	b.until(`!document.querySelector("#provision").innerText.includes("無動力")`)
	b.click("[data-setting=digits]", "")
	b.open(act + "/article/4#p2") // which remembers both
	b.sees("#provision", "30日以内")
	b.click("[data-setting=digits]", "")
	b.click("[data-setting=fold]", "")
	b.sees("#provision", "三十日以内")

	b.evaluate(`navigator.clipboard.writeText = async (text) => { window.copied = text }; ""`)
	b.click("[data-copy=citation]", "")
	b.until(`window.copied === "星空保全法（平成二十七年法律第九百一号）第4条第2項（2024-04-01 施行の版）"`)
	b.click("[data-copy=link]", "")
	b.until(fmt.Sprintf(`window.copied === %q`, b.origin+act+"/article/4?at=2026-03-10#p2"))
}

func digits(b browser) {
	b.open("/")
	for kanji, want := range map[string]string{
		"第千五十条の二の三第一項第十二号":     "第1050条の2の3第1項第12号",
		"平成二十七年法律第九百一号":        "平成27年法律第901号",
		"三百万円以下、一億二千万円、一、〇〇〇円": "300万円以下、1億2000万円、1,000円",
		"百分の二十五、年十四・六パーセント":    "100分の25、年14.6パーセント",
		"前二項、別表第一の二に":          "前2項、別表第1の2に",
		"第五条の一部、第三条の二以上の":      "第5条の一部、第3条の二以上の",
		"一般の第三者は、十分の注意を一時":     "一般の第三者は、十分の注意を一時",
		"同一人、四日市市、数十年、四半期":     "同一人、四日市市、数十年、四半期",
	} {
		quoted, _ := json.Marshal(kanji)
		if got := b.evaluate(`import("/assets/digits.js").then(module => module.toDigits(` + string(quoted) + `))`); got != want {
			b.Errorf("%s is %s, want %s", kanji, got, want)
		}
	}
}

func keys(b browser) {
	b.open(act + "/article/11")
	b.do(chromedp.MouseEvent("mouseMoved", 0, 0), chromedp.KeyEvent("]"))
	b.sees("h1", "第12条")
	b.do(chromedp.Focus(chromedp.CSS("[data-copy=link]")), chromedp.KeyEvent(kb.Tab))
	b.sees("#preview", "損害を賠償する責任")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`!document.querySelector("#preview")`)
	b.do(chromedp.KeyEvent("/"))
	b.until(`document.activeElement.id === "q"`)
}

func phone(b browser) {
	b.do(chromedp.EmulateViewport(375, 740))
	emulate(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	for _, path := range []string{"/", "/?type=Act", "/?q=照明", act, act + "/article/5", act + "/compare", "/changes?at=2026-04-01", "/verify", act + "/article/99"} {
		b.open(path)
		b.audit()
	}
}

func paper(b browser) {
	b.open(applier + "/article/1")
	b.click("[data-setting=fold]", "")
	emulate(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	if printed := b.evaluate("document.body.innerText"); !strings.Contains(printed, "無動力") || !strings.Contains(printed, "2024-10-01 施行の版") || strings.Contains(printed, "コピー") {
		b.Errorf("on paper: %s", printed)
	}

	emulate(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	emulate(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.do(chromedp.Navigate(b.origin+"/"), chromedp.SendKeys(chromedp.CSS("#q"), "海上照明法1条"+kb.Enter))
	b.until(`!document.querySelector(".ready") && document.querySelector("#provision")?.innerText.includes("無動力")`)
}
