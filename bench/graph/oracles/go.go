// Prints what go/types says each call's name means. Modules outside the repository and the standard
// library are not loaded, so calls into them are unknown.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type answer struct {
	place
	IsKnown  bool    `json:"isKnown"`
	IsWanted bool    `json:"isWanted"`
	Targets  []place `json:"targets"`
}

type loader struct {
	module   string
	standard types.Importer
	packages map[string]*types.Package
}

var (
	root    = os.Args[1]
	fileSet = token.NewFileSet()
	output  = json.NewEncoder(os.Stdout)
)

func (l *loader) Import(path string) (*types.Package, error) {
	if known, ok := l.packages[path]; ok {
		return known, nil
	}
	if path != l.module && !strings.HasPrefix(path, l.module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, os.ErrNotExist
		}
		return l.standard.Import(path)
	}

	found, _ := build.ImportDir(filepath.Join(root, strings.TrimPrefix(path, l.module)), 0)
	l.packages[path], _, _ = l.check(path, found.Dir, found.GoFiles)
	return l.packages[path], nil
}

func (l *loader) check(path, folder string, names []string) (*types.Package, []*ast.File, *types.Info) {
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(fileSet, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}

	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, _ := (&types.Config{Importer: l, Error: func(error) {}}).Check(path, fileSet, files, info)
	return checked, files, info
}

func placeOf(at token.Pos) place {
	position := fileSet.PositionFor(at, false)
	return place{strings.TrimPrefix(position.Filename, root+"/"), position.Line, position.Column}
}

func nameIn(callee ast.Expr) *ast.Ident {
	switch node := callee.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return nameIn(node.X)
	case *ast.IndexListExpr:
		return nameIn(node.X)
	}
	return nil
}

func report(name *ast.Ident, object types.Object) {
	found := answer{place: placeOf(name.Pos()), IsKnown: object != nil, Targets: []place{}}

	if object != nil && object.Pkg() != nil && !filepath.IsAbs(placeOf(object.Pos()).File) {
		variable, isVariable := object.(*types.Var)
		_, isFunction := object.(*types.Func)
		found.IsWanted = isFunction || isVariable && (variable.IsField() || object.Parent() == object.Pkg().Scope())

		if found.IsWanted {
			found.Targets = []place{placeOf(object.Pos())}
		}
	}
	output.Encode(found)
}

func (l *loader) reportFolder(folder string) {
	found, _ := build.ImportDir(folder, 0)
	path := l.module + strings.TrimPrefix(folder, root)

	for suffix, names := range map[string][]string{"": append(found.GoFiles, found.TestGoFiles...), "_test": found.XTestGoFiles} {
		_, files, info := l.check(path+suffix, folder, names)

		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				if call, ok := node.(*ast.CallExpr); ok && nameIn(call.Fun) != nil {
					report(nameIn(call.Fun), info.Uses[nameIn(call.Fun)])
				}
				return true
			})
		}
	}

	// A declaration that this platform's build leaves out can be neither confirmed nor refuted.
	for _, name := range found.IgnoredGoFiles {
		output.Encode(map[string]string{"unbuilt": strings.TrimPrefix(filepath.Join(folder, name), root+"/")})
	}
}

func main() {
	build.Default.CgoEnabled = false
	manifest, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module := regexp.MustCompile(`(?m)^module (\S+)`).FindStringSubmatch(string(manifest))[1]
	l := &loader{module, importer.ForCompiler(fileSet, "source", nil), map[string]*types.Package{}}

	filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == ".git" || entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		if entry.IsDir() {
			l.reportFolder(path)
		}
		return nil
	})
}
