"""Who a cluster is: the facts that its documents vote for, and its label."""
