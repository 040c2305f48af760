"""Making commits, and bringing a work tree up to them."""
