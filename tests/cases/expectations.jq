# Reads the expectations in a case's comments and compares them with what the tool printed. The input of each filter
# is the case's text; the public ones yield a sentence for each thing that is wrong. check.sh gives the syntax.

def numbered_lines: split("\n") | to_entries[] | {line: (.key + 1), source: .value};

def mark_pattern: "(//|--) expect: (?<kind>error|warning|full|no-ballot|not-full|trusted)( \"(?<text>.*)\")?\\s*$";
def plan_pattern: "^-- plan: (?<kernel>\\S+) (?<key>\\S+) (?<value>\\S+)\\s*$";

def marks: [numbered_lines | {line} + (.source | capture(mark_pattern))];
def plans: [numbered_lines | {line} + (.source | capture(plan_pattern))];

def malformed_comments:
  numbered_lines
  | select(.source | test("(//|--) *(expect|plan):"))
  | select(.source | test(mark_pattern) or test(plan_pattern) or test("-- expect: test fails") | not)
  | "line \(.line): this expectation cannot be read";

def diagnostics($name):
  [ split("\n")[]
    | capture("^(?:(?<file>\\S.*?):(?<line>\\d+):\\d+: |\\S+: )?(?<kind>error|warning): (?<text>.*)")
    | .line = (if .file // "" | endswith($name) then .line | tonumber else "none of the case" end) ];

def wrong_diagnostics($stderr; $name):
  ($stderr | diagnostics($name)) as $seen
  | (marks | map(select(.kind == "error" or .kind == "warning"))) as $wanted
  | ( $wanted[] as $mark
      | select(any($seen[]; .line == $mark.line and .kind == $mark.kind and (.text | contains($mark.text // ""))) | not)
      | "line \($mark.line): missing \($mark.kind) \($mark.text // "")" ),
    ( $seen[] as $one
      | select(any($wanted[]; .line == $one.line and .kind == $one.kind) | not)
      | "line \($one.line): unexpected \($one.kind): \($one.text)" );

def wrong_mask($kernels):
  . as $mark
  | ({"full": ["full"], "no-ballot": ["full", "computed"], "not-full": ["computed", "ballot"]}[.kind] // empty) as $allowed
  | [$kernels[].collectives[] | select(.line == $mark.line).mask]
  | select(. == [] or . - $allowed != [])
  | "line \($mark.line): the masks are \(.), not \($mark.kind)";

def missing_promise($kernels):
  select(.kind == "trusted")
  | select(.line | IN($kernels[].trusted[].line) | not)
  | "line \(.line): no trusted promise is listed";

def wrong_plan($kernels):
  . as $plan
  | [ $kernels[] | select(.name == $plan.kernel)
      | (.views | map({(.name): .atomic}) | add) + {cache, locks, variants: (.variants | join(","))}
      | .[$plan.key] ]
  | select(. != [$plan.value])
  | "line \($plan.line): \($plan.key) of \($plan.kernel) is \(.), not \($plan.value)";

def wrong_decisions($explained):
  $explained.kernels as $kernels
  | (marks[] | wrong_mask($kernels), missing_promise($kernels)), (plans[] | wrong_plan($kernels));
