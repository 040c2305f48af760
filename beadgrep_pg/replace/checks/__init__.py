"""What refuses a plan, or warns of it."""
