package tools

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// remoteFilesBytes caps the files that callers over HTTP can leave on the server's disk.
const remoteFilesBytes = 1 << 30

func saveParam() mcp.Param {
	return mcp.Boolean("save", "ファイルをサーバー側のディスクに保存し、saved.path を返します")
}

// save writes a file for the caller. url is where it can be had instead, or "".
func (r request) save(folder, name string, body []byte, url string) (cache.Saved, error) {
	files := r.Files
	if r.Remote {
		files.MaxTotalBytes = cmp.Or(files.MaxTotalBytes, remoteFilesBytes)
	}
	saved, err := files.Save(folder, name, body)
	if e, ok := errors.AsType[*cache.TooLargeError](err); ok {
		return saved, tooLarge(e.Bytes, e.Limit, url)
	} else if err != nil {
		return saved, mcp.Errorf(mcp.CodeInternalError, "%s", err).WithRetryable(false).WithDetail(mcp.Detail{URL: url, Cause: err.Error()}).
			WithHint("保存先（" + wording.Path(files.Dir) + "）の権限と空き容量を確かめるか、HOUKI_EGOV_FILES_DIR で保存先を変えてください")
	}
	return saved, nil
}

func (r request) savedNote(name string, saved cache.Saved) string {
	note := fmt.Sprintf("%s（%s）を %s に保存しました。", name, cache.Size(saved.Bytes), saved.Path)
	if r.Remote {
		note += "これはサーバー側のパスで、古いファイルから順に消されます。手元で開くには url を使ってください。"
	}
	return note
}

// savable reports whether save: true may succeed. Offline that depends on what is at hand, which get
// then finds out without a request.
func (r request) savable(get func() (source.File, error)) bool {
	if !r.Offline() {
		return true
	}
	_, err := get()
	return err == nil
}

func (r request) unsavedNote(savable bool) string {
	if !savable {
		return "オフラインで動作していて、このファイルは手元に無いため、保存はできません。URL は e-Gov に接続できる端末で開いてください。"
	}
	return "ディスクに置くには save: true を付けてください（保存先は " + r.Files.Dir + " の下です）。"
}
