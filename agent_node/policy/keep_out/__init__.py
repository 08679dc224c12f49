"""Where the keep-outs are, where more may hide, and the caution that this calls for."""
