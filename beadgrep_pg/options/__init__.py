"""Every option, declared once. Flags, arguments, digests and the reference come from here."""
