site_name: bead-grep
site_description: Exact search and safe bulk replace over git-backed documents
theme:
  name: readthedocs
  highlightjs: false  # It would be loaded from another site.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: |
  *.py
  __pycache__/
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to guides:
      - shell.md
      - campaigns.md
      - links.md
      - web.md
      - mcp.md
      - sql.md
      - deploying.md
      - signing-in.md
      - tenants.md
      - citus.md
  - Reference:
      - searching.md
      - filters.md
      - prose.md
      - history.md
      - replace.md
      - vaults.md
      - api.md
      - reference.md
  - Explanation:
      - architecture.md
      - performance.md
      - capacity.md
      - soak.md
