require "same_names"("wide", 6)
