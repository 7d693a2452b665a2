# Cuts specs into seeds in the folder `corpus`: each kernel with the types, helpers and variants above it. Tests are
# left out, since their data would take most of the mutations. A declaration starts in the first column.
function finish(name) {
  if (kind == "kernel") {
    name = corpus "/seed-" ++count
    printf "%s%s", context, text >name
    close(name)
  } else if (kind == "context") {
    context = context text
  }
  text = kind = ""
}

FNR == 1 { finish(); context = "" }
/^[a-z]/ { finish() }
/^kernel/ { kind = "kernel" }
/^(types|helpers|include|local [a-z_]+ = variants)/ { kind = "context" }
{ text = text $0 "\n" }
END { finish() }
