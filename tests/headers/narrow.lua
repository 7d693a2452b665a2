require "same_names"("narrow", 3)
