import sys

from inkling.cli.main import main

sys.exit(main())
