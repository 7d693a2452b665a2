require "lib.wide" "device"
