"""Who a cluster is: the facts that its documents vote for, its label and its words."""
