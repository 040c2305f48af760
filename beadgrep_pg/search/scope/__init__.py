"""Where a search looks: vaults, folders, files, and conditions on whole documents."""
