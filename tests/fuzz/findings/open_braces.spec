-- Each open brace read the rest of the text again.
kernel "k" { args = { "float x(n)" }, range = "i < n", body = ("if (i) { x(0) = ;"):rep(900) .. ("x(0) = 1;"):rep(50000) }
