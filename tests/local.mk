# The tests through the server run from the source tree, with scripts/test.
dist-hook:
	cd $(srcdir) && find tests \( -name node_modules -o -name __pycache__ -o -path tests/unit \) -prune -o -type f -print \
	    | tar -cf - -T - | tar -xf - -C $(abspath $(distdir))
