package preview

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

//go:embed web
var web embed.FS

// writePage writes the document, to which pictures may be appended. Its policy lets nothing run but
// our own script, and lets that script turn no text into markup.
func writePage(w io.Writer, s state) error {
	data, stateErr := json.Marshal(s) // escapes "<", so no text can end the element
	style, styleErr := join(web, "web/*.css")
	script, scriptErr := join(web, "web/*.js")
	body, bodyErr := join(web, "web/*.html")
	shaders, shadersErr := readShaders()
	code, codeErr := json.Marshal(shaders)
	if err := errors.Join(stateErr, styleErr, scriptErr, bodyErr, shadersErr, codeErr); err != nil {
		return err
	}
	sources := "img-src data:"
	if s.Live {
		sources += " 'self'; connect-src 'self'"
	}
	_, err := fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; script-src %s; %s; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>bakeatlas</title>
<link rel="icon" href="data:,">
<style>%s</style>
%s<script type="application/json" id="state">%s</script>
<script type="application/json" id="shaders">%s</script>
<script type="module">%s</script>
`, hashSource(style), hashSource(script), sources, style, body, data, code, script)
	return err
}

// join returns the matching files as one text. A browser hashes it with plain line ends, whichever
// the checkout had.
func join(files fs.FS, pattern string) (string, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, name := range names {
		file, err := fs.ReadFile(files, name)
		if err != nil {
			return "", err
		}
		text.Write(file)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n"), nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
