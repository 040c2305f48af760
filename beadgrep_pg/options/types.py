"""Kinds of file, by the names that `-t` takes in ripgrep."""

from collections.abc import Iterable

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording

# A bare word is an extension. Anything with a dot or a star, or after a slash, is a whole glob.
_TABLE = """
asciidoc adoc asc asciidoc; asm S asm s; awk awk; bat bat; c *.[chH] *.[chH].in cats; clojure clj
cljc cljs cljx; cmake cmake CMakeLists.txt; coffeescript coffee; config cfg conf config ini; cpp
*.[ChH] *.[ChH].in *.[ch]pp *.[ch]pp.in *.[ch]xx *.[ch]xx.in cc *.cc.in hh *.hh.in inl; cs cs;
csharp cs; css css scss; csv csv; cuda cu cuh; cython pxd pxi pyx; dart dart; devicetree dts dtsi
dtso; diff diff patch; docker *Dockerfile*; elisp el; elixir eex ex exs heex leex livemd; elm elm;
erlang erl hrl; fish fish; fortran F F77 F90 F95 f f77 f90 f95 pfo; fsharp fs fsi fsx; go go;
graphql graphql graphqls; groovy gradle groovy; h h hh hpp; haskell c2hs cpphs hs hsc lhs; html ejs
htm html; java java jsp jspx properties; jinja j2 jinja jinja2; js cjs js jsx mjs vue; json json
sarif composer.lock; jsonl jsonl; julia jl; jupyter ipynb jpynb; kconfig /Kconfig Kconfig.*; kotlin
kt kts; less less; lisp el jl lisp lsp sc scm; lock lock package-lock.json; log log; lua lua; make
mak mk /[Gg][Nn][Uu]makefile [Gg][Nn][Uu]makefile.am [Gg][Nn][Uu]makefile.in /[Mm]akefile
[Mm]akefile.am [Mm]akefile.in Makefile.*; man *.[0-9][cEFMmpSx] *.[0-9lnpx]; markdown markdown md
mdown mdwn mdx mkd mkdn; md markdown md mdown mdwn mdx mkd mkdn; matlab m; nim nim nimble nimf nims;
nix nix; objc h m; ocaml ml mli mll mly; org org org_archive; perl PL perl pl plh plx pm t; php php
php3 php4 php5 php7 php8 pht phtml; po po; pod pod; protobuf proto; py py pyi; python py pyi; r R
Rmd Rnw r rmd rnw; racket rkt; rdoc rdoc; readme *README README*; rst rst; ruby gemspec rake rb rbw
.irbrc /Gemfile /Rakefile config.ru; rust rs; sass sass scss; scala sbt scala; sh bash bashrc csh
cshrc env ksh kshrc sh tcsh zsh .bash_login .bash_logout .bash_profile .bashrc .profile .zprofile
.zshenv .zshrc; sql psql sql; svelte svelte *.svelte.ts; svg svg; swift swift; tcl tcl; tex bib cls
dtx ins ltx sty tex; texinfo texi; textile textile; tf tf *.tf.json tfvars *.tfvars.json; toml toml
Cargo.lock; ts cts mts ts tsx; txt txt; typescript cts mts ts tsx; typst typ; verilog sv svh v vh;
vhdl vhd vhdl; vim vim .gvimrc .vimrc; vue vue; wiki mediawiki wiki; xml dtd rng sch xhtml xjb xml
*.xml.dist xsd xsl xslt; yaml yaml yml; zig zig; zsh zsh .zlogin .zlogout .zprofile .zshenv .zshrc
"""


def _glob(word: str) -> str:
    return word.removeprefix("/") if set(word) & set("/.*") else f"*.{word}"


def table(added: Iterable[str] = ()) -> dict[str, list[str]]:
    """Each type's globs. One is added as `NAME:GLOB`, or as `NAME:include:OTHER,OTHER`."""
    types = {name: list(map(_glob, rest)) for name, *rest in map(str.split, _TABLE.split(";"))}
    for text in added:
        name, _, glob = text.partition(":")
        if not (name.isalnum() and glob) or name == "all":
            raise invalid(f"{text[:60]!r} does not define a type.", "Write it as web:*.html.")
        more = [glob]
        if glob.startswith("include:"):
            more = _globs(glob.removeprefix("include:").split(","), types)
        types[name] = types.get(name, []) + more
    return types


def globs(names: Iterable[str], added: Iterable[str]) -> list[str]:
    return _globs(names, table(added))


def _globs(names: Iterable[str], types: dict[str, list[str]]) -> list[str]:
    found = []
    for name in [each for word in names for each in (types if word == "all" else [word])]:
        if name not in types:
            raise invalid(
                f"Unknown file type {name[:40]!r}.",
                Wording(
                    "Use a name that ripgrep knows, or define it with {option:type_add}. To test "
                    "the key `type` of front matter, use {option:where}."
                ),
            )
        found += types[name]
    return found
