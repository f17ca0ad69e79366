output_validator_args: ["3"]
description: Both parts must be 3 or more
