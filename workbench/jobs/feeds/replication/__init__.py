"""A replicate feed keeps tables equal to those of another database.

It works in cycles. A capture gives one snapshot of the source, and the keys of the rows that have changed before it. An
ordinary flow then merges those rows, as the snapshot shows them, and commits the capture's position with them.
"""
