- id: bead-grep-check
  name: Check prose against a campaign file
  description: Reports where the rules of .bead-grep.toml match. Name another file in `args`.
  entry: bead-vault campaign check
  args: [.bead-grep.toml]
  language: python
  types: [text]
  require_serial: true
- id: bead-grep-links
  name: Check links between documents
  description: Reports links whose file or heading is missing.
  entry: bead-vault links . --broken
  language: python
  # Removing a file or a heading breaks links in files that are not being committed.
  pass_filenames: false
  always_run: true
