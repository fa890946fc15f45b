// Hands the recap to the phone while the tower is still plugged in.

document.getElementById("recap-file").click();
