"""Ripgrep's flags that the command lacks, each with the nearest thing that it has."""

_NEAREST = {
    "-P --pcre2 --engine --auto-hybrid-regex --no-pcre2 --pcre2-version --no-pcre2-unicode": (
        "Leave it out: lookarounds and back references always work."
    ),
    "--multiline-dotall --null-data": "Use -U, and begin the pattern with (?s).",
    "-z --search-zip --pre --pre-glob": "Convert the file yourself, and pipe it to the PATH -.",
    "-a --text --binary": "--all searches every text file. A binary file is never searched.",
    "-E --encoding --no-encoding --crlf --no-crlf": (
        "Leave it out: UTF-8, UTF-16, Windows-1252 and CRLF are read as they are."
    ),
    "--no-unicode --unicode": "Spell out an ASCII class, such as [A-Za-z0-9_].",
    "-L --follow --one-file-system": "Links are not followed: name a link's target as a PATH.",
    "--glob-case-insensitive --ignore-file-case-insensitive": "Use --iglob.",
    "--ignore-file": "Use -g '!GLOB', or a .ignore file.",
    "--no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global --no-ignore-parent "
    "--no-ignore-vcs --no-require-git": "--no-ignore turns off every ignore file.",
    "--ignore --no-hidden --no-follow --no-column --no-trim --no-json --no-stats --messages "
    "--no-fixed-strings --no-invert-match --no-multiline --no-text --no-binary --no-search-zip "
    "--no-max-columns-preview --no-sort-files --no-byte-offset --no-pre --require-git": (
        "That is the default: leave it out."
    ),
    "--max-filesize": "Files over 32 MiB are skipped, and -g '!GLOB' leaves out others.",
    "--type-clear": "Define a new type with --type-add.",
    "-b --byte-offset": "--format rg-json has byte offsets, and --column a match's column.",
    "--colors": "--color turns colour on or off.",
    "--pretty": "Use --color always --heading.",
    "--context-separator --no-context-separator --field-context-separator --field-match-separator "
    "--path-separator --hyperlink-format --hostname-bin": "-0 and --json are easy to take apart.",
    "--include-zero": "--files-without-match lists the files whose count is 0.",
    "--passthru --passthrough": "Add -e '', which matches every line.",
    "--stop-on-nonmatch": "-m stops after a number of hits.",
    "--sortr --sort-files": "Use --sort path.",
    "--no-ignore-messages": "Use --no-messages.",
    "--debug --trace": "--stats says how the search was done.",
    "--block-buffered --line-buffered --mmap --no-mmap --dfa-size-limit --regex-size-limit": (
        "Leave it out: it would change no result."
    ),
}


def refusal(flag: str) -> str | None:
    for flags, nearest in _NEAREST.items():
        if flag in flags.split():
            return f"{flag} is a flag of ripgrep's that bead-grep lacks. {nearest}"
    return None
