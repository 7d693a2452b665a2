kernel "k" { args = {}, range = "i < 1", body = "" }
