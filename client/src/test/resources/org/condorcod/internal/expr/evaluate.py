"""Prints what HTCondor makes of each line of a file.

The first two lines are the ads MY and TARGET; each further line is an expression.
"""

import importlib
import importlib.util
import sys

SUFFIX = "2" if importlib.util.find_spec("classad2") else ""
importlib.import_module("htcondor" + SUFFIX).version()  # defines the stringList functions
classad = importlib.import_module("classad" + SUFFIX)

with open(sys.argv[1], encoding="utf-8") as file:
    my, target, *expressions = file.read().splitlines()
for text in expressions:
    ad = classad.ClassAd(my)
    ad["Result"] = classad.ExprTree(text)
    print(repr(ad.lookup("Result").simplify(ad, classad.ClassAd(target))))
