"""Where a frozen build starts."""

import sys

from pcaviewer.__main__ import main

sys.exit(main())
