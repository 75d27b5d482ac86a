"""What a user could run instead of trussopt. They read a `Problem`, and share none of its solvers."""
