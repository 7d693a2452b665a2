require "lib.wide" "param"
