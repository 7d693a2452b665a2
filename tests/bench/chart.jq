# Draws the benchmark's JSON as an SVG chart:  jq -r -f tests/bench/chart.jq docs/performance.json
# Each row has a bar for warpwright, its twin and its fastest library peer, scaled so that warpwright's is 1.

def series: [
  {label: "warpwright", colour: "#1f6feb", contenders: ["warpwright"]},
  {label: "hand-written twin", colour: "#8c959f", contenders: ["twin"]},
  {label: "fastest of Kokkos, CUB and cuSPARSE", colour: "#d4760a",
   contenders: ["Kokkos", "Kokkos, tiled", "CUB", "cuSPARSE"]}];

def width: 820;
def left: 160;
def top: 70;
def bar_height: 10;
def row_height: 3 * bar_height + 9;
def unit: 170; # the length of warpwright's bars
def longest: 3; # longer bars are cut here, and say so

def text($x; $y; $attributes; $words): "<text x=\"\($x)\" y=\"\($y)\" \($attributes)>\($words | @html)</text>";
def box($x; $y; $length; $colour):
  "<rect x=\"\($x)\" y=\"\($y)\" width=\"\($length)\" height=\"\(bar_height - 1)\" fill=\"\($colour)\"/>";
def figure: if . < 100 then (. * 10 | round) / 10 else round end;

def fastest($contenders): [.timings[] | select(.contender | IN($contenders[]))] | min_by(.microseconds) // empty;

def row($y):
  fastest(["warpwright"]).microseconds as $own
  | text(left - 8; $y + 2 * bar_height - 2; "text-anchor=\"end\" font-size=\"12\""; .name),
    ( (series | to_entries[]) as {key: $k, value: $series}
    | fastest($series.contenders)
    | (.microseconds / $own) as $ratio
    | ([$ratio, longest] | min * unit | round) as $length
    | ($y + $k * bar_height) as $bar_y
    | box(left; $bar_y; $length; $series.colour),
      text(left + $length + 4; $bar_y + 8; "font-size=\"9\"";
           "\(.microseconds | figure)" + (if $k == 2 then " \(.contender)" else "" end)
           + (if $ratio > longest then " (cut: \($ratio | figure) times)" else "" end)));

def legend:
  series | to_entries[] | (left + 130 * .key) as $x
  | box($x; 43; 14; .value.colour), text($x + 18; 52; "font-size=\"11\""; .value.label);

(top + (.rows | length) * row_height + 10) as $height
| "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 \(width) \($height)\" font-family=\"sans-serif\">",
  "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>",
  text(left; 26; "font-size=\"14\""; "Microseconds on an \(.device); each row has its own scale"),
  legend,
  (.rows | to_entries[] | .key as $k | .value | row(top + $k * row_height)),
  "</svg>"
