#!/usr/bin/env bash
# test_hanging_tests.sh TOOL [--gpu]: a test that hangs is named and stopped, the others go on, and no result waits.
source "$(dirname "$0")/../support/cli.sh"
run_tests=("$tool" test s.lua "${@:2}")

cat >s.lua <<'END'
local args = { "int y(n)" }
kernel "one" { schedule = "plain", args = args, range = "i < n", body = "y(i) = 1;" }
kernel "spin" {
  variants = { { name = "a" }, { name = "b" } }, args = args, range = "i < n",
  body = "while (*(volatile int *)&y(i) == 0) {}",
}
test "before" { kernel = "one", expect = { y = { 1 } } }
test "hangs" { kernel = "spin", given = { y = { 0 } } }
test "after" { kernel = "spin", given = { y = { 1 } }, expect = { y = { 1 } } }
END

# Each wrapper notes the process that does the work. The first also starts it with SIGALRM ignored.
cat >same_process.sh <<'END'
echo $$ >pid
trap '' ALRM
exec "$@"
END
cat >child.sh <<'END'
bash same_process.sh "$@" || exit 3
END
# This one halts the program, whose own alarm then cannot end it.
cat >halting.sh <<'END'
if [[ ! -e pid ]]; then
  (until grep -q before stdout; do sleep 0.01; done; kill -STOP $$) &
fi
exec bash same_process.sh "$@"
END

for wrapper in same_process child halting; do
  rm -f pid
  exits 1 "${run_tests[@]}" --timeout 2 --wrapper "bash $wrapper.sh"
  sed 's/ on the .PU$//' stdout >said
  same said - <<'END'
ok   "before"
FAIL "hangs" (own choice)
s.lua:8:1: error: the test "hangs" failed under the launcher's own choice of variant
  it was stopped after 2 s; --timeout allows more
ok   "after" (own choice, a, b)
s.lua: 2 passed, 1 failed
END
done

# A result is printed while the next test runs, and the program ends with the tool.
has_ended() { ! grep -qs . "/proc/$(<pid)/cmdline"; }
rm stdout
"${run_tests[@]}" --timeout 100 --wrapper "bash same_process.sh" >stdout 2>stderr &
soon grep -qs before stdout
kill $!
wait $! && fail "an interrupted command succeeded"
soon has_ended
equal "$(<stdout)" 'ok   "before"'

# Without --timeout there is a limit too. It is the first word of the job.
exits 0 "${run_tests[@]}" --keep kept --filter before
equal "$(od -An -td8 -N8 kept/s/job | xargs)" 60
