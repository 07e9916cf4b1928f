# DBD::Pg: see test_drivers.py for what this prints.
use strict;
use warnings;
use open qw(:std :utf8);
use DBI;
use DBD::Pg qw(:pg_types);

my $db = DBI->connect('dbi:Pg:', undef, undef, {RaiseError => 1, PrintError => 0});
$db->ping or die 'no answer to a ping';
while (my $line = <STDIN>) {
    chomp $line;
    my ($type, $text) = split /\t/, $line;
    my ($value) = $db->selectrow_array("SELECT \$1::text::$type", undef, $text);
    my $send = $db->prepare("SELECT \$1::${type}::text");
    $send->bind_param(1, $value, $type eq 'bytea' ? {pg_type => PG_BYTEA} : undef);
    $send->execute;
    print $send->fetchall_arrayref->[0][0], "\n";
}
$db->do('CREATE TEMP TABLE t (n int)');
$db->begin_work;
my $insert = $db->prepare('INSERT INTO t VALUES (?)');
$insert->execute($_) for 1 .. 100;
$db->commit;
eval { $db->do('SELECT 1 / 0') };
print $db->state, "\n";
print $db->selectrow_array('SELECT sum(n) FROM t'), "\n";
