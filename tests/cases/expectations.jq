# Reads the expectations in a case's comments and compares them with what the tool printed. The input of each filter
# is the case's text; the public ones yield a sentence for each thing that is wrong. check.sh gives the syntax.

def numbered_lines: split("\n") | to_entries[] | {line: (.key + 1), source: .value};

def mark_pattern:
  "(//|--) expect: (?<kind>(error|warning)(?= \")|(full|no-ballot|not-full|trusted)(?! \"))( \"(?<text>.+)\")?\\s*$";
def plan_pattern: "^-- plan: (?<kernel>\\S+) (?<key>\\S+) (?<value>\\S+)\\s*$";
def code_pattern: "^-- code: (?<kernel>\\S+) (?<verb>has|lacks) (?<pattern>.*\\S)\\s*$";
def failure_pattern: "^-- expect: test fails \"(?<text>.+)\"\\s*$";

def comments($pattern): [numbered_lines | {line} + (.source | capture($pattern))];
def marks: comments(mark_pattern);
def plans: comments(plan_pattern);

def malformed_comments:
  numbered_lines
  | select(.source | test("(//|--) *(expect|plan|code):"))
  | select(.source | test(mark_pattern) or test(plan_pattern) or test(code_pattern) or test(failure_pattern) | not)
  | "line \(.line): this expectation cannot be read; an error, a warning and a failing test each need a \"text\"";

def unreachable_expectations:
  select(any(marks[]; .kind == "error"))
  | (marks[] | select(.text == null)), plans[], comments(code_pattern)[], comments(failure_pattern)[]
  | "line \(.line): this cannot be checked in a case that expects an error";

def diagnostics($name):
  [ split("\n")[]
    | capture("^(?:(?<file>\\S.*?):(?<line>\\d+):\\d+: |\\S+: )?(?<kind>error|warning): (?<text>.*)")
    | .line = (if .file // "" | endswith($name) then .line | tonumber else "none of the case" end) ];

def wrong_diagnostics($stderr; $name):
  ($stderr | diagnostics($name)) as $seen
  | (marks | map(select(.kind == "error" or .kind == "warning"))) as $wanted
  | ( $wanted[] as $mark
      | select(any($seen[]; .line == $mark.line and .kind == $mark.kind and (.text | contains($mark.text))) | not)
      | "line \($mark.line): missing \($mark.kind) \($mark.text)" ),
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

# The lines of the input from the one that defines the function to its closing brace, without their comments.
def function_lines($function):
  split("\n")
  | (map(test("^(\\w.*\\W)?" + $function + "\\(") and (endswith(";") | not)) | index(true)) as $first
  | if $first then .[$first:] | .[:(map(startswith("}")) | index(true))] | map(sub("\\s*//.*"; "")) else [] end;

def wrong_code($explained; $code):
  comments(code_pattern)[] as $wanted
  | [ $explained.kernels[] | .name as $name | .instances[].function | select($wanted.kernel == (., $name)) ]
    as $functions
  | [ $functions[] as $function | $code | function_lines($function) ] as $bodies
  | [ $bodies[][] | select(test($wanted.pattern)) ] as $matches
  | if $bodies == [] or any($bodies[]; . == []) then "the code has no kernel \($wanted.kernel)"
    elif $wanted.verb == "has" and $matches == [] then "no line of \($wanted.kernel) matches \($wanted.pattern)"
    elif $wanted.verb == "lacks" and $matches != [] then "\($wanted.kernel) has the line: \($matches[0])"
    else empty end
  | "line \($wanted.line): \(.)";

# The tally shows that the tests were built and run. The case's own name and lines, which reports quote, do not count.
def wrong_failures($report; $name):
  comments(failure_pattern) as $wanted
  | (split("\n") | map(gsub("^\\s+"; ""))) as $own_lines
  | [ $report | split("\n")[] | select(gsub("^\\s+"; "") | IN($own_lines[]) | not) | split($name)[-1:][] ] as $lines
  | ([$report | capture(" passed, (?<count>\\d+) failed on the ").count] | first // "none") as $failed
  | ( $wanted | length | tostring | select(. != $failed) | "\(.) of the tests should fail, but \($failed) did" ),
    ( $wanted[] as $one
      | select(any($lines[]; contains($one.text)) | not)
      | "line \($one.line): no failure says \($one.text)" );
